from django.urls import path

from chatops.api.views import AskView

urlpatterns = [path("ask/", AskView.as_view(), name="api_ask")]
