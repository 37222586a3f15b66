target_sources(talus_core PRIVATE noise.c)
