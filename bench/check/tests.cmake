# Smoke tests of droveway-check, included by tests/CMakeLists.txt.
if(NOT TARGET droveway-check)
  return()
endif()

set(check $<TARGET_FILE:droveway-check> --backend cpu)
set(scene ${PROJECT_SOURCE_DIR}/scenes/door-shuts.json)
add_test(NAME GpuCheck.FindsEqualHashesEqual COMMAND ${check} compare --ticks 20 ${scene})
add_test(NAME GpuCheck.NamesTheFirstTickThatDiffers
  COMMAND ${PROJECT_SOURCE_DIR}/tests/checks/expect_failure.sh "MISMATCH first on tick 7"
    ${check} compare --ticks 20 --plant-fault 7 ${scene})
add_test(NAME GpuCheck.TimesTicks COMMAND ${check} ticks --agents 301 --ticks 5)
add_test(NAME GpuCheck.TimesFields COMMAND ${check} fields --count 2 --side 100)
add_test(NAME GpuCheck.TimesAWorkload COMMAND ${check} workload horde --agents 300 --ticks 5)
add_test(NAME GpuCheck.TimesAServer COMMAND droveway-load steps --large 300 --matches 3 --agents 50 --ticks 8
  --checkpoint-ticks 35 --serve=--backend=cpu)
