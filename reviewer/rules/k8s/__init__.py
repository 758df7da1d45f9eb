"""Rules about Kubernetes and Helm."""
