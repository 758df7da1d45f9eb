from django.urls import path

from knowledge.search import views

app_name = "search"
urlpatterns = [
    path("", views.results, name="results"),
    path("live/", views.live_results, name="live"),
    path("suggestions/", views.suggestions, name="suggestions"),
    path("similar/", views.similar, name="similar"),
    path("misses/", views.miss_list, name="misses"),
    path("misses/<int:pk>/dismiss/", views.dismiss, name="dismiss"),
]
