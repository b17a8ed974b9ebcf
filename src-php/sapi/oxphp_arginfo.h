/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 8118fbe62d35c0d453c6ee128de715a6c4f32c88 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_worker, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, handler, IS_CALLABLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_is_worker, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_worker_id, 0, 0, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_request_id, 0, 0, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_server_info, 0, 0, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

#define arginfo_oxphp_finish_request arginfo_oxphp_is_worker

#define arginfo_fastcgi_finish_request arginfo_oxphp_is_worker

#define arginfo_oxphp_stream_flush arginfo_oxphp_is_worker

#define arginfo_oxphp_is_streaming arginfo_oxphp_is_worker

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_sleep, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, seconds, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_usleep, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, microseconds, IS_LONG, 0)
ZEND_END_ARG_INFO()

#define arginfo_getallheaders arginfo_oxphp_server_info

#define arginfo_apache_request_headers arginfo_oxphp_server_info

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_OxPHP_Server_Worker___construct, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Server_Worker_current, 0, 0, OxPHP\\Server\\Worker, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Server_Worker_isWorkerMode arginfo_oxphp_is_worker

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Server_Worker_serve, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, handler, IS_CALLABLE, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Server_Worker_id arginfo_oxphp_worker_id

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Server_Worker_startTime, 0, 0, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Server_Worker_requestCount arginfo_oxphp_worker_id

#define arginfo_class_OxPHP_Server_Worker_memoryUsage arginfo_oxphp_worker_id

#define arginfo_class_OxPHP_Server_Worker_rss arginfo_oxphp_worker_id

#define arginfo_class_OxPHP_Server_Worker_maxMemoryBytes arginfo_oxphp_worker_id

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Server_Worker_scheduleExit, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Server_Worker_isExitScheduled arginfo_oxphp_is_worker

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Server_Worker_exitReason, 0, 0, IS_STRING, 1)
ZEND_END_ARG_INFO()

ZEND_FUNCTION(oxphp_worker);
ZEND_FUNCTION(oxphp_is_worker);
ZEND_FUNCTION(oxphp_worker_id);
ZEND_FUNCTION(oxphp_request_id);
ZEND_FUNCTION(oxphp_server_info);
ZEND_FUNCTION(oxphp_finish_request);
ZEND_FUNCTION(oxphp_stream_flush);
ZEND_FUNCTION(oxphp_is_streaming);
ZEND_FUNCTION(oxphp_sleep);
ZEND_FUNCTION(oxphp_usleep);
ZEND_FUNCTION(getallheaders);
ZEND_METHOD(OxPHP_Server_Worker, __construct);
ZEND_METHOD(OxPHP_Server_Worker, current);
ZEND_METHOD(OxPHP_Server_Worker, isWorkerMode);
ZEND_METHOD(OxPHP_Server_Worker, serve);
ZEND_METHOD(OxPHP_Server_Worker, id);
ZEND_METHOD(OxPHP_Server_Worker, startTime);
ZEND_METHOD(OxPHP_Server_Worker, requestCount);
ZEND_METHOD(OxPHP_Server_Worker, memoryUsage);
ZEND_METHOD(OxPHP_Server_Worker, rss);
ZEND_METHOD(OxPHP_Server_Worker, maxMemoryBytes);
ZEND_METHOD(OxPHP_Server_Worker, scheduleExit);
ZEND_METHOD(OxPHP_Server_Worker, isExitScheduled);
ZEND_METHOD(OxPHP_Server_Worker, exitReason);

static const zend_function_entry ext_functions[] = {
	ZEND_FE(oxphp_worker, arginfo_oxphp_worker)
	ZEND_FE(oxphp_is_worker, arginfo_oxphp_is_worker)
	ZEND_FE(oxphp_worker_id, arginfo_oxphp_worker_id)
	ZEND_FE(oxphp_request_id, arginfo_oxphp_request_id)
	ZEND_FE(oxphp_server_info, arginfo_oxphp_server_info)
	ZEND_FE(oxphp_finish_request, arginfo_oxphp_finish_request)
	ZEND_RAW_FENTRY("fastcgi_finish_request", zif_oxphp_finish_request, arginfo_fastcgi_finish_request, 0, NULL, NULL)
	ZEND_FE(oxphp_stream_flush, arginfo_oxphp_stream_flush)
	ZEND_FE(oxphp_is_streaming, arginfo_oxphp_is_streaming)
	ZEND_FE(oxphp_sleep, arginfo_oxphp_sleep)
	ZEND_FE(oxphp_usleep, arginfo_oxphp_usleep)
	ZEND_FE(getallheaders, arginfo_getallheaders)
	ZEND_RAW_FENTRY("apache_request_headers", zif_getallheaders, arginfo_apache_request_headers, 0, NULL, NULL)
	ZEND_FE_END
};

static const zend_function_entry class_OxPHP_Server_Worker_methods[] = {
	ZEND_ME(OxPHP_Server_Worker, __construct, arginfo_class_OxPHP_Server_Worker___construct, ZEND_ACC_PRIVATE)
	ZEND_ME(OxPHP_Server_Worker, current, arginfo_class_OxPHP_Server_Worker_current, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Server_Worker, isWorkerMode, arginfo_class_OxPHP_Server_Worker_isWorkerMode, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Server_Worker, serve, arginfo_class_OxPHP_Server_Worker_serve, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Server_Worker, id, arginfo_class_OxPHP_Server_Worker_id, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Server_Worker, startTime, arginfo_class_OxPHP_Server_Worker_startTime, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Server_Worker, requestCount, arginfo_class_OxPHP_Server_Worker_requestCount, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Server_Worker, memoryUsage, arginfo_class_OxPHP_Server_Worker_memoryUsage, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Server_Worker, rss, arginfo_class_OxPHP_Server_Worker_rss, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Server_Worker, maxMemoryBytes, arginfo_class_OxPHP_Server_Worker_maxMemoryBytes, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Server_Worker, scheduleExit, arginfo_class_OxPHP_Server_Worker_scheduleExit, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Server_Worker, isExitScheduled, arginfo_class_OxPHP_Server_Worker_isExitScheduled, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Server_Worker, exitReason, arginfo_class_OxPHP_Server_Worker_exitReason, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Server_Worker(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Server", "Worker", class_OxPHP_Server_Worker_methods);
	class_entry = zend_register_internal_class_with_flags(&ce, NULL, ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Server_Exception_InvalidServeContextException(zend_class_entry *class_entry_RuntimeException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Server\\Exception", "InvalidServeContextException", NULL);
	class_entry = zend_register_internal_class_with_flags(&ce, class_entry_RuntimeException, 0);

	return class_entry;
}
