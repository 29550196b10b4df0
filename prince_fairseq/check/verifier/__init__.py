"""The verifier: a model that judges whether a text states each fact, and the facts support each sentence."""
