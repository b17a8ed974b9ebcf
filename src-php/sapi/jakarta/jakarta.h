/* OxPHP\Jakarta and the "servlet" save handler. Java's half is dev.oxphp.servlet.bridge. */
#pragma once

#include "state/worker.h"

void ox_jakarta_startup(zend_class_entry *bean, zend_class_entry *java_exception);
void ox_services_startup(zend_class_entry *service);
void ox_servlet_session_startup(void);
void ox_transaction_startup(zend_class_entry *exception);
void ox_span_startup(zend_class_entry *span);
void ox_pdo_driver_startup(void);

/* From the value of OX_JAVA_EXCEPTION. */
zend_object *ox_new_java_exception(zend_array *causes);
