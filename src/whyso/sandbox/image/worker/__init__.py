"""The first process of a sandbox container. It is copied into the image, and imports nothing else of whyso."""
