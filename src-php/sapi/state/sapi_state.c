/* PHP's SAPI layer: the request's description, its body and uploads, and the response's headers. */
#include "request/request.h"
#include "state/state.h"

#include "ext/standard/head.h"
#include "rfc1867.h"

OX_STEP(swap) {
    sapi_globals_struct *state = own;
    OX_SWAP(SG(server_context), state->server_context);
    OX_SWAP(SG(request_info), state->request_info);
    OX_SWAP(SG(sapi_headers), state->sapi_headers);
    OX_SWAP(SG(read_post_bytes), state->read_post_bytes);
    OX_SWAP(SG(post_read), state->post_read);
    OX_SWAP(SG(headers_sent), state->headers_sent);
    OX_SWAP(SG(rfc1867_uploaded_files), state->rfc1867_uploaded_files);
    OX_SWAP(SG(global_request_time), state->global_request_time);
    OX_SWAP(SG(callback_func), state->callback_func);
    OX_SWAP(SG(fci_cache), state->fci_cache);
    OX_SWAP(SG(request_parse_body_context), state->request_parse_body_context);
}

OX_STEP(begin) {
    ox_describe_request();
}

/* PHP leaves the body to the end of all resources. A php://input that was kept points into it. */
static void close_body(php_stream *body) {
    zend_resource *resource;
    ZEND_HASH_REVERSE_FOREACH_PTR(&EG(regular_list), resource) {
        if (resource == body->res) {
            break;
        }
        php_stream *stream = resource->type == php_file_le_stream() ? resource->ptr : NULL;
        if (stream && strcmp(stream->ops->label, "Input") == 0 &&
            *(php_stream **)stream->abstract == body) {
            zend_list_close(resource);
        }
    }
    ZEND_HASH_FOREACH_END();
    php_stream_close(body);
}

static void drop_body(void) {
    php_stream *body = SG(request_info).request_body;
    SG(request_info).request_body = NULL;
    if (body) {
        close_body(body);
    }
}

/* A php://input of the bootstrap's would collect the body of each request that reads from it. */
OX_STEP(suspend) {
    if (own == boot) {
        drop_body();
    }
    swap(own, boot, globals);
}

OX_STEP(end) {
    zval callback = SG(callback_func);
    ZVAL_UNDEF(&SG(callback_func));
    zval_ptr_dtor(&callback);
    drop_body();
    SG(post_read) = true; /* or PHP fetches the rest of the body, only to drop it */
    sapi_deactivate();
    SG(request_info) = (sapi_request_info){0};
    SG(server_context) = NULL;
    SG(sapi_started) = true;
}

OX_STEP(discard) {
    HashTable **uploads = &((sapi_globals_struct *)own)->rfc1867_uploaded_files;
    if (*uploads) {
        OX_SWAP(SG(rfc1867_uploaded_files), *uploads);
        destroy_uploaded_files_hash();
        OX_SWAP(SG(rfc1867_uploaded_files), *uploads);
    }
}

const ox_piece ox_sapi_state = {.size = sizeof(sapi_globals_struct),
                                .begin = begin,
                                .suspend = suspend,
                                .resume = swap,
                                .end = end,
                                .discard = discard};

/* A response with no output sends its headers here, while the request's ini values still hold. */
OX_STEP(send_headers) {
    php_output_end_all();
    php_header();
}

const ox_piece ox_headers = {.end = send_headers};
