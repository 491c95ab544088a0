"""The Softmax page: softmax beside one-vs-rest."""
