from django.urls import path

from knowledge.search.api.views import SearchView

urlpatterns = [path("search/", SearchView.as_view(), name="api_search")]
