/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 2c10e5fba79e6292629bb18d10d4863080148ac5 */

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

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_headers_send, 0, 0, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, status, IS_LONG, 0, "200")
ZEND_END_ARG_INFO()

#define arginfo_oxphp_stream_flush arginfo_oxphp_is_worker

#define arginfo_oxphp_is_streaming arginfo_oxphp_is_worker

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_sleep, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, seconds, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_usleep, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, microseconds, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_async, 0, 1, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO(0, c, Closure, 0)
	ZEND_ARG_VARIADIC_TYPE_INFO(0, args, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_async_await, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, promise_id, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, timeout, IS_DOUBLE, 0, "0.0")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_oxphp_async_await_all, 0, 1, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, promise_ids, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, timeout, IS_DOUBLE, 0, "0.0")
ZEND_END_ARG_INFO()

#define arginfo_oxphp_async_await_race arginfo_oxphp_async_await_all

#define arginfo_oxphp_async_await_any arginfo_oxphp_async_await_all

#define arginfo_getallheaders arginfo_oxphp_server_info

#define arginfo_apache_request_headers arginfo_oxphp_server_info

#define arginfo_class_OxPHP_Async_TimeoutException_getPartialErrors arginfo_oxphp_server_info

#define arginfo_class_OxPHP_Async_TimeoutException_getCancelledPromiseIds arginfo_oxphp_server_info

#define arginfo_class_OxPHP_Async_AggregateAsyncException_getErrors arginfo_oxphp_server_info

#define arginfo_class_OxPHP_Async_AggregateAsyncException_getErrorMap arginfo_oxphp_server_info

#define arginfo_class_OxPHP_Async_AggregateAsyncException_getPromiseIds arginfo_oxphp_server_info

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

#define arginfo_class_OxPHP_Jakarta_Request_userPrincipal arginfo_class_OxPHP_Server_Worker_exitReason

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Jakarta_Request_isUserInRole, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, role, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Jakarta_Request_attribute, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Jakarta_Request_contextPath arginfo_oxphp_request_id

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Jakarta_Config_get, 0, 1, IS_STRING, 1)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, default, IS_STRING, 1, "null")
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Jakarta_Bean___construct arginfo_class_OxPHP_Server_Worker___construct

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Jakarta_Bean_named, 0, 1, OxPHP\\Jakarta\\Bean, 0)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Jakarta_Bean___call, 0, 2, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, method, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, arguments, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Jakarta_Service_expose, 0, 2, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, object, IS_OBJECT, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Jakarta_Service_surround, 0, 2, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, before, Closure, 0)
	ZEND_ARG_OBJ_INFO(0, after, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Jakarta_Transaction_run, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, callback, IS_CALLABLE, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Jakarta_Span___construct arginfo_class_OxPHP_Server_Worker___construct

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Jakarta_Span_start, 0, 1, OxPHP\\Jakarta\\Span, 0)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, attributes, IS_ARRAY, 0, "[]")
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Jakarta_Span_traceparent arginfo_class_OxPHP_Server_Worker_exitReason

#define arginfo_class_OxPHP_Jakarta_Span_headers arginfo_oxphp_server_info

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Jakarta_Span_setAttribute, 0, 2, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
	ZEND_ARG_TYPE_MASK(0, value, MAY_BE_STRING|MAY_BE_LONG|MAY_BE_DOUBLE|MAY_BE_BOOL|MAY_BE_NULL, NULL)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Jakarta_Span_fail, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, error, Throwable, MAY_BE_STRING, NULL)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Jakarta_Span_end arginfo_class_OxPHP_Server_Worker_scheduleExit

#define arginfo_class_OxPHP_Jakarta_JavaException_getJavaClass arginfo_oxphp_request_id

ZEND_FUNCTION(oxphp_worker);
ZEND_FUNCTION(oxphp_is_worker);
ZEND_FUNCTION(oxphp_worker_id);
ZEND_FUNCTION(oxphp_request_id);
ZEND_FUNCTION(oxphp_server_info);
ZEND_FUNCTION(oxphp_finish_request);
ZEND_FUNCTION(headers_send);
ZEND_FUNCTION(oxphp_stream_flush);
ZEND_FUNCTION(oxphp_is_streaming);
ZEND_FUNCTION(oxphp_sleep);
ZEND_FUNCTION(oxphp_usleep);
ZEND_FUNCTION(oxphp_async);
ZEND_FUNCTION(oxphp_async_await);
ZEND_FUNCTION(oxphp_async_await_all);
ZEND_FUNCTION(oxphp_async_await_race);
ZEND_FUNCTION(oxphp_async_await_any);
ZEND_FUNCTION(getallheaders);
ZEND_METHOD(OxPHP_Async_TimeoutException, getPartialErrors);
ZEND_METHOD(OxPHP_Async_TimeoutException, getCancelledPromiseIds);
ZEND_METHOD(OxPHP_Async_AggregateAsyncException, getErrors);
ZEND_METHOD(OxPHP_Async_AggregateAsyncException, getErrorMap);
ZEND_METHOD(OxPHP_Async_AggregateAsyncException, getPromiseIds);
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
ZEND_METHOD(OxPHP_Jakarta_Request, userPrincipal);
ZEND_METHOD(OxPHP_Jakarta_Request, isUserInRole);
ZEND_METHOD(OxPHP_Jakarta_Request, attribute);
ZEND_METHOD(OxPHP_Jakarta_Request, contextPath);
ZEND_METHOD(OxPHP_Jakarta_Config, get);
ZEND_METHOD(OxPHP_Jakarta_Bean, __construct);
ZEND_METHOD(OxPHP_Jakarta_Bean, named);
ZEND_METHOD(OxPHP_Jakarta_Bean, __call);
ZEND_METHOD(OxPHP_Jakarta_Service, expose);
ZEND_METHOD(OxPHP_Jakarta_Service, surround);
ZEND_METHOD(OxPHP_Jakarta_Transaction, run);
ZEND_METHOD(OxPHP_Jakarta_Span, __construct);
ZEND_METHOD(OxPHP_Jakarta_Span, start);
ZEND_METHOD(OxPHP_Jakarta_Span, traceparent);
ZEND_METHOD(OxPHP_Jakarta_Span, headers);
ZEND_METHOD(OxPHP_Jakarta_Span, setAttribute);
ZEND_METHOD(OxPHP_Jakarta_Span, fail);
ZEND_METHOD(OxPHP_Jakarta_Span, end);
ZEND_METHOD(OxPHP_Jakarta_JavaException, getJavaClass);

static const zend_function_entry ext_functions[] = {
	ZEND_FE(oxphp_worker, arginfo_oxphp_worker)
	ZEND_FE(oxphp_is_worker, arginfo_oxphp_is_worker)
	ZEND_FE(oxphp_worker_id, arginfo_oxphp_worker_id)
	ZEND_FE(oxphp_request_id, arginfo_oxphp_request_id)
	ZEND_FE(oxphp_server_info, arginfo_oxphp_server_info)
	ZEND_FE(oxphp_finish_request, arginfo_oxphp_finish_request)
	ZEND_RAW_FENTRY("fastcgi_finish_request", zif_oxphp_finish_request, arginfo_fastcgi_finish_request, 0, NULL, NULL)
	ZEND_FE(headers_send, arginfo_headers_send)
	ZEND_FE(oxphp_stream_flush, arginfo_oxphp_stream_flush)
	ZEND_FE(oxphp_is_streaming, arginfo_oxphp_is_streaming)
	ZEND_FE(oxphp_sleep, arginfo_oxphp_sleep)
	ZEND_FE(oxphp_usleep, arginfo_oxphp_usleep)
	ZEND_FE(oxphp_async, arginfo_oxphp_async)
	ZEND_FE(oxphp_async_await, arginfo_oxphp_async_await)
	ZEND_FE(oxphp_async_await_all, arginfo_oxphp_async_await_all)
	ZEND_FE(oxphp_async_await_race, arginfo_oxphp_async_await_race)
	ZEND_FE(oxphp_async_await_any, arginfo_oxphp_async_await_any)
	ZEND_FE(getallheaders, arginfo_getallheaders)
	ZEND_RAW_FENTRY("apache_request_headers", zif_getallheaders, arginfo_apache_request_headers, 0, NULL, NULL)
	ZEND_FE_END
};

static const zend_function_entry class_OxPHP_Async_TimeoutException_methods[] = {
	ZEND_ME(OxPHP_Async_TimeoutException, getPartialErrors, arginfo_class_OxPHP_Async_TimeoutException_getPartialErrors, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Async_TimeoutException, getCancelledPromiseIds, arginfo_class_OxPHP_Async_TimeoutException_getCancelledPromiseIds, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static const zend_function_entry class_OxPHP_Async_AggregateAsyncException_methods[] = {
	ZEND_ME(OxPHP_Async_AggregateAsyncException, getErrors, arginfo_class_OxPHP_Async_AggregateAsyncException_getErrors, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Async_AggregateAsyncException, getErrorMap, arginfo_class_OxPHP_Async_AggregateAsyncException_getErrorMap, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Async_AggregateAsyncException, getPromiseIds, arginfo_class_OxPHP_Async_AggregateAsyncException_getPromiseIds, ZEND_ACC_PUBLIC)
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

static const zend_function_entry class_OxPHP_Jakarta_Request_methods[] = {
	ZEND_ME(OxPHP_Jakarta_Request, userPrincipal, arginfo_class_OxPHP_Jakarta_Request_userPrincipal, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Jakarta_Request, isUserInRole, arginfo_class_OxPHP_Jakarta_Request_isUserInRole, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Jakarta_Request, attribute, arginfo_class_OxPHP_Jakarta_Request_attribute, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Jakarta_Request, contextPath, arginfo_class_OxPHP_Jakarta_Request_contextPath, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_FE_END
};

static const zend_function_entry class_OxPHP_Jakarta_Config_methods[] = {
	ZEND_ME(OxPHP_Jakarta_Config, get, arginfo_class_OxPHP_Jakarta_Config_get, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_FE_END
};

static const zend_function_entry class_OxPHP_Jakarta_Bean_methods[] = {
	ZEND_ME(OxPHP_Jakarta_Bean, __construct, arginfo_class_OxPHP_Jakarta_Bean___construct, ZEND_ACC_PRIVATE)
	ZEND_ME(OxPHP_Jakarta_Bean, named, arginfo_class_OxPHP_Jakarta_Bean_named, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Jakarta_Bean, __call, arginfo_class_OxPHP_Jakarta_Bean___call, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static const zend_function_entry class_OxPHP_Jakarta_Service_methods[] = {
	ZEND_ME(OxPHP_Jakarta_Service, expose, arginfo_class_OxPHP_Jakarta_Service_expose, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Jakarta_Service, surround, arginfo_class_OxPHP_Jakarta_Service_surround, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_FE_END
};

static const zend_function_entry class_OxPHP_Jakarta_Transaction_methods[] = {
	ZEND_ME(OxPHP_Jakarta_Transaction, run, arginfo_class_OxPHP_Jakarta_Transaction_run, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_FE_END
};

static const zend_function_entry class_OxPHP_Jakarta_Span_methods[] = {
	ZEND_ME(OxPHP_Jakarta_Span, __construct, arginfo_class_OxPHP_Jakarta_Span___construct, ZEND_ACC_PRIVATE)
	ZEND_ME(OxPHP_Jakarta_Span, start, arginfo_class_OxPHP_Jakarta_Span_start, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Jakarta_Span, traceparent, arginfo_class_OxPHP_Jakarta_Span_traceparent, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Jakarta_Span, headers, arginfo_class_OxPHP_Jakarta_Span_headers, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Jakarta_Span, setAttribute, arginfo_class_OxPHP_Jakarta_Span_setAttribute, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Jakarta_Span, fail, arginfo_class_OxPHP_Jakarta_Span_fail, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Jakarta_Span, end, arginfo_class_OxPHP_Jakarta_Span_end, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static const zend_function_entry class_OxPHP_Jakarta_JavaException_methods[] = {
	ZEND_ME(OxPHP_Jakarta_JavaException, getJavaClass, arginfo_class_OxPHP_Jakarta_JavaException_getJavaClass, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Async_AsyncException(zend_class_entry *class_entry_Exception)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Async", "AsyncException", NULL);
	class_entry = zend_register_internal_class_with_flags(&ce, class_entry_Exception, 0);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Async_TimeoutException(zend_class_entry *class_entry_OxPHP_Async_AsyncException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Async", "TimeoutException", class_OxPHP_Async_TimeoutException_methods);
	class_entry = zend_register_internal_class_with_flags(&ce, class_entry_OxPHP_Async_AsyncException, 0);

	zval property_partialErrors_default_value;
	ZVAL_EMPTY_ARRAY(&property_partialErrors_default_value);
	zend_string *property_partialErrors_name = zend_string_init("partialErrors", sizeof("partialErrors") - 1, 1);
	zend_declare_typed_property(class_entry, property_partialErrors_name, &property_partialErrors_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_partialErrors_name);

	zval property_cancelledPromiseIds_default_value;
	ZVAL_EMPTY_ARRAY(&property_cancelledPromiseIds_default_value);
	zend_string *property_cancelledPromiseIds_name = zend_string_init("cancelledPromiseIds", sizeof("cancelledPromiseIds") - 1, 1);
	zend_declare_typed_property(class_entry, property_cancelledPromiseIds_name, &property_cancelledPromiseIds_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_cancelledPromiseIds_name);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Async_AggregateAsyncException(zend_class_entry *class_entry_OxPHP_Async_AsyncException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Async", "AggregateAsyncException", class_OxPHP_Async_AggregateAsyncException_methods);
	class_entry = zend_register_internal_class_with_flags(&ce, class_entry_OxPHP_Async_AsyncException, 0);

	zval property_errorMap_default_value;
	ZVAL_EMPTY_ARRAY(&property_errorMap_default_value);
	zend_string *property_errorMap_name = zend_string_init("errorMap", sizeof("errorMap") - 1, 1);
	zend_declare_typed_property(class_entry, property_errorMap_name, &property_errorMap_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_errorMap_name);

	return class_entry;
}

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

static zend_class_entry *register_class_OxPHP_Jakarta_Request(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Jakarta", "Request", class_OxPHP_Jakarta_Request_methods);
	class_entry = zend_register_internal_class_with_flags(&ce, NULL, ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Jakarta_Config(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Jakarta", "Config", class_OxPHP_Jakarta_Config_methods);
	class_entry = zend_register_internal_class_with_flags(&ce, NULL, ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Jakarta_Bean(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Jakarta", "Bean", class_OxPHP_Jakarta_Bean_methods);
	class_entry = zend_register_internal_class_with_flags(&ce, NULL, ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Jakarta_Service(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Jakarta", "Service", class_OxPHP_Jakarta_Service_methods);
	class_entry = zend_register_internal_class_with_flags(&ce, NULL, ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Jakarta_Transaction(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Jakarta", "Transaction", class_OxPHP_Jakarta_Transaction_methods);
	class_entry = zend_register_internal_class_with_flags(&ce, NULL, ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Jakarta_Span(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Jakarta", "Span", class_OxPHP_Jakarta_Span_methods);
	class_entry = zend_register_internal_class_with_flags(&ce, NULL, ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Jakarta_TransactionException(zend_class_entry *class_entry_RuntimeException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Jakarta", "TransactionException", NULL);
	class_entry = zend_register_internal_class_with_flags(&ce, class_entry_RuntimeException, ZEND_ACC_FINAL);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Jakarta_JavaException(zend_class_entry *class_entry_RuntimeException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Jakarta", "JavaException", class_OxPHP_Jakarta_JavaException_methods);
	class_entry = zend_register_internal_class_with_flags(&ce, class_entry_RuntimeException, ZEND_ACC_FINAL);

	return class_entry;
}
