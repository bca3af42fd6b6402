"""Models as ONNX graphs, which tag several times faster on a CPU and need no torch."""
