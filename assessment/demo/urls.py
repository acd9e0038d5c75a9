from django.urls import path

from assessment.demo import entry

urlpatterns = [path("demo/<str:secret>/", entry.enter, name="demo")]
