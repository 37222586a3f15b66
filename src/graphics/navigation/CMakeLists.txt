target_sources(talus_core PRIVATE collision.c gestures.c pick.c walk.c)
