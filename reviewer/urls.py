from django.urls import path

from reviewer.pages import history, result

app_name = "reviewer"
urlpatterns = [
    path("", history.review_list, name="list"),
    path("<uuid:id>/", result.detail, name="detail"),
    path("<uuid:id>/delete/", history.delete, name="delete"),
]
