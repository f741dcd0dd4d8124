//! The parts of the OpenAPI document that all routes share.

use hangar_api::advisories::AdvisorySort;
use hangar_api::jobs::JobKind;
use hangar_api::packages::PackageSort;
use hangar_api::projects::ProjectSort;
use hangar_api::refusal::Refusal;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};

pub const HINT: &str = "/api/openapi.json lists every route";

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Hangar",
        description = "A route's `token` requirement lists the roles that may call it. \
            A browser sends its session cookie instead, and `X-Hangar-Csrf` with every change."
    ),
    // Those that only errors and query parameters refer to, which utoipa does not collect.
    components(schemas(Refusal, ProjectSort, PackageSort, AdvisorySort, JobKind))
)]
struct Shared;

pub fn complete(routes: utoipa::openapi::OpenApi) -> utoipa::openapi::OpenApi {
    let mut document = Shared::openapi().merge_from(routes);
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);

    let refusal = ResponseBuilder::new()
        .description(
            "A refusal: 400 for bad input, 401 without a token in force, 403 for the wrong role",
        )
        .content("application/json", Content::new(Some(Ref::from_schema_name("Refusal"))))
        .build();
    for path in document.paths.paths.values_mut() {
        let operations =
            [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            operation.responses.responses.insert("default".to_owned(), refusal.clone().into());
        }
    }
    document
}
