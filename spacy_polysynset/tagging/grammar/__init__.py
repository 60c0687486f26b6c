"""What a few closed classes of words show without a trained pipeline.

They mark names, auxiliaries and split verbs, for the pipe and the build alike.
"""
