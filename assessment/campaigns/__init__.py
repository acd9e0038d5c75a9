"""A campaign's protocol, people, material, submissions and background jobs."""
