target_sources(talus_core PRIVATE
    bintree.c board.c diamond.c draw_list.c exact_error.c fifo.c lasting.c measure.c mesh.c
    mesh_error.c morph.c priority.c rule.c sieve.c sight.c study.c)
