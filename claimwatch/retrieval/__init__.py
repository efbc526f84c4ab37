"""Finding the text that bears on a claim: the keyword index, and the pretrained models that run on this machine."""
