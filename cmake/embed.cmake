# cmake -DINPUT=FILE -DOUTPUT=FILE.c -P embed.cmake: a file as a C array, with a zero after it.
get_filename_component(name ${INPUT} NAME)
string(MAKE_C_IDENTIFIER ${name} name)
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
file(WRITE ${OUTPUT} "const char RESOURCE_${name}[] = \"${bytes}\";\n")
