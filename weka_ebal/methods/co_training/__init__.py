"""Methods in which several learners teach each other, and then vote."""
