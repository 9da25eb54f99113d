//! A call's parameters. Apps put them in the address, in the body or in both, and repeat names.

use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::HeaderValue;
use axum::http::header::CONTENT_TYPE;
use serene_core::time::Wall;
use url::form_urlencoded;

use crate::http::api::input::read_body;
use crate::http::api::problem::{Problem, Result};

/// Room for some 15,000 item ids in their long form.
const MAX_FORM_BYTES: usize = 1 << 20;

pub struct Form(Vec<u8>);

impl<S: Sync> FromRequest<S> for Form {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Form> {
        Form::read(request, MAX_FORM_BYTES).await
    }
}

impl Form {
    pub async fn read(request: Request, max_bytes: usize) -> Result<Form> {
        let query = format!("&{}", request.uri().query().unwrap_or_default());
        let media_type = request.headers().get(CONTENT_TYPE).cloned();
        let mut pairs = read_body(request, max_bytes).await?;
        if let Some(media_type) =
            media_type.filter(|name| name.as_bytes().starts_with(b"multipart/"))
        {
            pairs = from_multipart(media_type, pairs).await?;
        }
        pairs.extend(query.into_bytes());
        Ok(Form(pairs))
    }

    /// Every value of `name`. An empty one counts as absent.
    pub fn all(&self, name: &str) -> impl Iterator<Item = String> {
        form_urlencoded::parse(&self.0)
            .filter(move |(key, value)| key == name && !value.is_empty())
            .map(|(_, value)| value.into_owned())
    }

    /// Whether `name` is there, even without a value.
    pub fn has(&self, name: &str) -> bool {
        form_urlencoded::parse(&self.0).any(|(key, _)| key == name)
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.all(name).next()
    }

    pub fn require(&self, name: &str) -> Result<String> {
        let missing = || Problem::bad_request(format!("the parameter {name} is missing"));
        self.get(name).ok_or_else(missing)
    }

    /// Every value of `name`, of which there must be one.
    pub fn require_all<T>(&self, name: &str, parse: fn(&str) -> Result<T>) -> Result<Vec<T>> {
        self.require(name)?;
        self.all(name).map(|value| parse(&value)).collect()
    }

    /// Zero counts as absent, which is what apps mean by it.
    pub fn number(&self, name: &str) -> Result<Option<u64>> {
        let number = self.get(name).map(|text| text.parse()).transpose();
        let wrong =
            |_| Problem::bad_request(format!("the parameter {name} must be a whole number"));
        Ok(number.map_err(wrong)?.filter(|&number| number > 0))
    }

    /// A Unix time. Apps disagree about the unit, which its size gives away.
    pub fn time(&self, name: &str) -> Result<Option<Wall>> {
        let millis = |count: u64| match count.ilog10() {
            ..11 => count * 1000,
            11..14 => count,
            14..17 => count / 1000,
            _ => count / 1_000_000,
        };
        Ok(self
            .number(name)?
            .map(|count| Wall(millis(count).cast_signed())))
    }
}

/// The same fields as a plain form has them. Readrops signs in this way.
async fn from_multipart(media_type: HeaderValue, body: Vec<u8>) -> Result<Vec<u8>> {
    let mut request = Request::new(body.into());
    request.headers_mut().insert(CONTENT_TYPE, media_type);
    let fields = Multipart::from_request(request, &()).await;
    let mut fields = fields.map_err(|error| Problem::bad_request(error.body_text()))?;
    let malformed = |error: MultipartError| Problem::bad_request(error.body_text());
    let mut pairs = Vec::new();
    while let Some(field) = fields.next_field().await.map_err(malformed)? {
        let name = field.name().unwrap_or_default().to_owned();
        pairs.push((name, field.text().await.map_err(malformed)?));
    }
    Ok(form_urlencoded::Serializer::new(String::new())
        .extend_pairs(pairs)
        .finish()
        .into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_may_come_in_any_unit() {
        for zeros in ["", "000", "000000", "000000000"] {
            let form = Form(format!("ot=0&ts=1767323045{zeros}").into());
            assert_eq!(form.time("ts").unwrap(), Some(Wall(1_767_323_045_000)));
            assert_eq!(form.time("ot").unwrap(), None);
        }
    }
}
