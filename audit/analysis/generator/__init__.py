"""What a size's boards say about the generator that dealt them. `study.study_generator` is the way in."""
