target_sources(talus_core PRIVATE
    camera_path.c clearance.c ffmpeg.c film.c orbit.c spline.c track_flight.c
    ../../util/output_series.c)
