"""What a program calls: `run`, `solve`, `Local` and `Client`. Import them from `winnable`."""
