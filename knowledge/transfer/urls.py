from django.urls import path

from knowledge.transfer import views

app_name = "transfer"
urlpatterns = [
    path("", views.choose_files, name="import"),
    path("<int:pk>/", views.preview, name="preview"),
    path("export/", views.export, name="export"),
]
