"""An outcome's numbers from a trial's document. `extracting` is the way in, and the work runs in this order:

1. `printed` finds statistics, such as 12/40 (30%). `in_prose` and `in_tables` make each a Sighting, with the words
   around it, and two that `arms` gives to the intervention and the comparator a Pair.
2. `reader` makes each Pair a Candidate: `interpreting` and `sizes` give its values, `outcomes` its fit to the question
   and `timing` its timeliness.
3. `verifying` takes a proposal, from `asking` an LLM or from a file, or none. `tracing` finds where it was read,
   `choosing` picks the Candidate to use, and `doubts` says what keeps that from being verified.
"""
