"""The pipeline's steps as plain functions, and their result store."""
