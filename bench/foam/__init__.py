"""OpenFOAM's side of openfoam_peer.py."""
