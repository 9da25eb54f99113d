//! The API's description: what the handlers declare, plus what holds for them all.

use std::sync::Arc;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Info, OpenApi, Ref, RefOr, ResponseBuilder};
use utoipa::{PartialSchema, ToSchema};

use super::problem::{self, Problem};

const SCHEME: &str = "token";

/// This description
#[utoipa::path(get, path = "/openapi.json", responses((status = OK, body = Object)))]
pub async fn get_openapi(Extension(api): Extension<Arc<OpenApi>>) -> Response {
    Json(&*api).into_response()
}

pub fn complete(mut api: OpenApi) -> OpenApi {
    api.info = Info::new("SereneReader", env!("CARGO_PKG_VERSION"));
    api.security = Some(vec![SecurityRequirement::new(SCHEME, [""; 0])]);
    let components = api.components.get_or_insert_default();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    components.add_security_scheme(SCHEME, bearer);
    components
        .schemas
        .insert(Problem::name().into(), Problem::schema());

    let document = Content::new(Some(Ref::from_schema_name(Problem::name())));
    let refusal = ResponseBuilder::new()
        .description("The request was refused, or failed")
        .content(problem::MEDIA_TYPE, document)
        .build();
    for path in api.paths.paths.values_mut() {
        let operations = [
            &mut path.get,
            &mut path.post,
            &mut path.put,
            &mut path.patch,
            &mut path.delete,
        ];
        for operation in operations.into_iter().flatten() {
            let responses = &mut operation.responses.responses;
            // OpenAPI 3.1 wants every response described, even where its status says it all.
            for (status, response) in responses.iter_mut() {
                if let RefOr::T(response) = response
                    && response.description.is_empty()
                {
                    let reason = status
                        .parse()
                        .ok()
                        .and_then(|it: StatusCode| it.canonical_reason());
                    response.description = reason.unwrap_or_default().into();
                }
            }
            responses.insert("default".into(), RefOr::T(refusal.clone()));
        }
    }
    api
}
