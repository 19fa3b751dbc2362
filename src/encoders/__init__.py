"""The one stack for Hugging Face encoders: load, batch, predict, save and ONNX."""
