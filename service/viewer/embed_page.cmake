# Joins PAGE/index.html, PAGE/style.css and the files in SCRIPTS into one page, and writes it to OUT as the C++ function
# NAME. CONNECT says where the page may fetch from.

file(READ ${PAGE}/index.html html)
file(READ ${PAGE}/style.css style)
set(script "")
foreach(name IN LISTS SCRIPTS)
  file(READ ${name} text)
  string(APPEND script "\n${text}")
endforeach()
string(REPLACE "/*CONNECT*/" "'${CONNECT}'" html "${html}")
string(REPLACE "/*STYLE*/" "${style}" html "${html}")
string(REPLACE "/*SCRIPT*/" "${script}" html "${html}")

file(WRITE ${OUT} "#include \"service/viewer/replay_page.h\"

std::string_view droveway::${NAME}() { return R\"page(${html})page\"; }
")
