add_library(caif_driver_ir STATIC baseline.c module.c pipeline.c trial.c)
target_link_libraries(caif_driver_ir PUBLIC caif_driver_common caif)
