"""The assessor's pages, and the API that they run on."""
