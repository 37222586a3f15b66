target_sources(talus_core PRIVATE background.c contours.c scale_bar.c)
