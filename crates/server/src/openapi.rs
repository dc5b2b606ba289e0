//! The OpenAPI file, made from the same table as the router.

use memvouch::{AlertId, ConflictId, IncidentId, RecordId, SessionId, TokenId};
use memvouch_api::{Method, Operation};
use schemars::{SchemaGenerator, generate::SchemaSettings};
use serde_json::{Map, Value, json};

use crate::input::{IDEMPOTENCY_KEY, KEY_BYTES_MAX, TIMESTAMP};

/// The file, with these paths and their [`probe`]s after the table's operations.
pub(crate) fn document(probes: impl Iterator<Item = (&'static str, Value)>) -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut requests = settings.clone().for_deserialize().into_generator();
    let mut replies = settings.for_serialize().into_generator();
    let mut paths = json!({});
    for route in memvouch_api::operations() {
        let method = if route.method == Method::Get { "get" } else { "post" };
        paths[route.path][method] = operation(route, &mut requests, &mut replies);
    }
    probes.for_each(|(path, probe)| paths[path]["get"] = probe);

    // A type that goes both ways is described as it is read, which requires fewer fields.
    let mut schemas = replies.take_definitions(true);
    for (name, read) in requests.take_definitions(true) {
        let is_same = |written: &Value| written["description"] == read["description"];
        assert!(schemas.get(&name).is_none_or(is_same), "two types are named {name}");
        schemas.insert(name, read);
    }
    schemas.insert("Error".into(), error_schema());
    schemas.sort_keys();
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Memvouch",
            "version": "1",
            "description": "Long-term memory for AI agents that a web page, an email or a tool \
                result cannot poison. `x-actors` lists whose tokens may call each operation.",
        },
        "security": [{ "token": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "parameters": headers(),
            "responses": { "Error": error_response() },
            "schemas": schemas,
        },
    })
}

fn operation(
    route: &Operation,
    requests: &mut SchemaGenerator,
    replies: &mut SchemaGenerator,
) -> Value {
    let request = (route.request)(requests).to_value();
    let mut parameters = Vec::from_iter(path_parameter(route.path, requests));
    let mut operation =
        json!({ "operationId": route.name, "summary": route.summary, "x-actors": route.actors });
    if route.method == Method::Get {
        parameters.extend(query_parameters(&request));
    } else {
        parameters.push(json!({ "$ref": "#/components/parameters/IdempotencyKey" }));
        operation["requestBody"] = json!({ "required": true, "content": content(request) });
    }
    parameters.push(json!({ "$ref": "#/components/parameters/Timestamp" }));
    operation["parameters"] = parameters.into();
    operation["responses"] = responses(content((route.reply)(replies).to_value()));
    operation
}

pub(crate) fn probe(name: &str, summary: &str, content_type: &str) -> Value {
    json!({
        "operationId": name,
        "summary": summary,
        "security": [],
        "responses": responses(json!({ content_type: {} })),
    })
}

fn content(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}

fn responses(content: Value) -> Value {
    json!({
        "200": { "description": "Done.", "content": content },
        "default": { "$ref": "#/components/responses/Error" },
    })
}

fn path_parameter(path: &str, generator: &mut SchemaGenerator) -> Option<Value> {
    let (name, _) = path.split_once('{')?.1.split_once('}')?;
    let schema = match name {
        "session" => generator.subschema_for::<SessionId>(),
        "memory" => generator.subschema_for::<RecordId>(),
        "incident" => generator.subschema_for::<IncidentId>(),
        "alert" => generator.subschema_for::<AlertId>(),
        "conflict" => generator.subschema_for::<ConflictId>(),
        "token" => generator.subschema_for::<TokenId>(),
        _ => generator.subschema_for::<String>(),
    };
    Some(json!({ "name": name, "in": "path", "required": true, "schema": schema }))
}

/// One parameter for each field. A query has no null: an optional field is left out.
fn query_parameters(object: &Value) -> Vec<Value> {
    let required = object["required"].as_array().cloned().unwrap_or_default();
    let parameter = |(name, mut schema): (String, Value)| {
        let description = schema.as_object_mut().and_then(|schema| schema.remove("description"));
        if schema["anyOf"][1]["type"] == "null" {
            schema = schema["anyOf"][0].take();
        } else if schema["type"][1] == "null" {
            schema["type"] = schema["type"][0].take();
        }
        let required = required.iter().any(|field| *field == name);
        let mut parameter = json!({ "name": name, "in": "query", "required": required });
        description.into_iter().for_each(|text| parameter["description"] = text);
        parameter["schema"] = schema;
        parameter
    };
    let fields: Map<String, Value> = object["properties"].as_object().cloned().unwrap_or_default();
    fields.into_iter().map(parameter).collect()
}

fn headers() -> Value {
    json!({
        "IdempotencyKey": {
            "name": IDEMPOTENCY_KEY,
            "in": "header",
            "description": "A retry with the same key, token and body changes nothing more.",
            "schema": { "type": "string", "minLength": 1, "maxLength": KEY_BYTES_MAX },
        },
        "Timestamp": {
            "name": TIMESTAMP,
            "in": "header",
            "description": "When the request was made, in Unix seconds or RFC 3339. One that is \
                over 300 seconds off is refused.",
            "schema": { "type": "string" },
        },
    })
}

fn error_response() -> Value {
    json!({
        "description": "The request failed.",
        "headers": {
            "Retry-After": {
                "description": "With 429 and 503: the seconds to wait.",
                "schema": { "type": "integer" },
            },
        },
        "content": content(json!({ "$ref": "#/components/schemas/Error" })),
    })
}

fn error_schema() -> Value {
    let error = json!({
        "type": "object",
        "properties": {
            "code": { "description": "A stable code for programs.", "type": "string" },
            "message": { "description": "The cause, for people.", "type": "string" },
        },
        "required": ["code", "message"],
    });
    json!({ "type": "object", "properties": { "error": error }, "required": ["error"] })
}
