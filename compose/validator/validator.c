/*
 * An OAuth validator for PostgreSQL 18, for tests and trials. It admits a JWT that has
 *
 *   - an RS256 signature by the key in the PEM file jwt_validator.key_file,
 *   - the issuer of the pg_hba.conf line, and the database's name among its audiences,
 *   - an expiry in the future,
 *
 * as its preferred_username, or else its sub. It knows one key, so it cannot follow a rotation.
 */
#include "postgres.h"

#include <openssl/pem.h>
#include <time.h>

#include "common/base64.h"
#include "fmgr.h"
#include "libpq/oauth.h"
#include "miscadmin.h"
#include "utils/fmgrprotos.h"
#include "utils/guc.h"
#include "utils/jsonb.h"

PG_MODULE_MAGIC;

static char *key_file;

/* Decodes unpadded base64url, and ends it with a NUL. The size is negative for malformed text. */
static char *
decode(const char *from, const char *to, int *size)
{
	int			length = to - from;
	int			padded = (length + 3) / 4 * 4;
	char	   *standard = palloc(padded + 1);
	char	   *bytes = palloc0(padded + 1);

	for (int i = 0; i < padded; i++)
		standard[i] = i >= length ? '=' : from[i] == '-' ? '+' : from[i] == '_' ? '/' : from[i];
	*size = pg_b64_decode(standard, padded, (uint8 *) bytes, padded);
	return bytes;
}

/* The algorithm is fixed here, and never read from the token. */
static bool
is_signed(const char *token, const char *last_dot)
{
	int			size;
	char	   *signature = decode(last_dot + 1, last_dot + strlen(last_dot), &size);
	BIO		   *file = BIO_new_file(key_file, "r");
	EVP_PKEY   *key = file ? PEM_read_bio_PUBKEY(file, NULL, NULL, NULL) : NULL;
	EVP_MD_CTX *digest = EVP_MD_CTX_new();
	bool		valid = size > 0 && key && digest &&
		EVP_DigestVerifyInit(digest, NULL, EVP_sha256(), NULL, key) == 1 &&
		EVP_DigestVerify(digest, (uint8 *) signature, size, (const uint8 *) token, last_dot - token) == 1;

	EVP_MD_CTX_free(digest);
	EVP_PKEY_free(key);
	BIO_free(file);
	return valid;
}

static JsonbValue *
claim(Jsonb *claims, const char *name)
{
	return getKeyJsonValueFromContainer(&claims->root, name, strlen(name), NULL);
}

static char *
text_of(JsonbValue *value)
{
	return value && value->type == jbvString ? pnstrdup(value->val.string.val, value->val.string.len) : NULL;
}

/* Whether a value is the text, or a list that has it. */
static bool
names(JsonbValue *value, char *text)
{
	JsonbValue	wanted = {.type = jbvString,.val.string = {.len = strlen(text),.val = text}};

	if (value && value->type == jbvBinary)
		return findJsonbValueFromContainer(value->val.binary.data, JB_FARRAY, &wanted) != NULL;
	return text_of(value) && strcmp(text_of(value), text) == 0;
}

static bool
is_future(JsonbValue *value)
{
	return value && value->type == jbvNumeric &&
		DatumGetFloat8(DirectFunctionCall1(numeric_float8, NumericGetDatum(value->val.numeric))) > time(NULL);
}

/* Returns why the token is refused, or NULL. Nothing is parsed before the signature has passed. */
static const char *
fault(const char *token, char **user)
{
	const char *first_dot = strchr(token, '.');
	const char *last_dot = strrchr(token, '.');
	Jsonb	   *claims;
	int			size;

	if (first_dot == last_dot || !is_signed(token, last_dot))
		return "its signature is wrong";
	claims = DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(decode(first_dot + 1, last_dot, &size))));
	if (!JB_ROOT_IS_OBJECT(claims) || !names(claim(claims, "iss"), MyProcPort->hba->oauth_issuer))
		return "it is from another issuer";
	if (!names(claim(claims, "aud"), MyProcPort->database_name))
		return "it is for another audience";
	if (!is_future(claim(claims, "exp")))
		return "it has expired";
	if (!(*user = text_of(claim(claims, "preferred_username"))) && !(*user = text_of(claim(claims, "sub"))))
		return "it names nobody";
	return NULL;
}

/* The server itself then compares the name with the role that was asked for. */
static bool
validate(const ValidatorModuleState *state, const char *token, const char *role, ValidatorModuleResult *result)
{
	const char *why = fault(token, &result->authn_id);

	if (why)
		ereport(LOG_SERVER_ONLY, errmsg("the token is refused: %s", why));
	result->authorized = why == NULL;
	return true;
}

void
_PG_init(void)
{
	DefineCustomStringVariable("jwt_validator.key_file", "The issuer's public key.", NULL, &key_file, "", PGC_SIGHUP, 0, NULL, NULL, NULL);
}

const OAuthValidatorCallbacks *
_PG_oauth_validator_module_init(void)
{
	static const OAuthValidatorCallbacks callbacks = {.magic = PG_OAUTH_VALIDATOR_MAGIC,.validate_cb = validate};

	return &callbacks;
}
