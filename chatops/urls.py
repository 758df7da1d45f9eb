from django.urls import path

from chatops import views

app_name = "chatops"

urlpatterns = [path("<slug:name>/", views.receive, name="receive")]
