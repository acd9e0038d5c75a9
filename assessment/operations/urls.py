from django.urls import path

from assessment.operations.health import health

urlpatterns = [path("health/", health, name="health")]
