"""The commands that work on files alone. Each module has `main(arguments)`."""
