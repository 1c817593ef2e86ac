"""The bundled papers, restated as derivations."""
