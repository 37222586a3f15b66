target_sources(talus_core PRIVATE
    bintree.c board.c diamond.c exact_error.c fifo.c lasting.c measure.c mesh.c morph.c priority.c
    rule.c study.c survey.c)
