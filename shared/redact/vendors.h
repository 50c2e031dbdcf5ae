#pragma once

#include <cstdint>

namespace aftertrace::redact {

/// What may follow a prefix, besides letters and digits.
enum class Body : std::uint8_t {
    Alnum,
    Url,       ///< - _
    Dotted,    ///< - _ .
    Base64,    ///< - _ + / =
    Capitals,  ///< nothing, and no lower case
};

/// Tokens that their prefix gives away. Arrays and not pointers, so that loading the program relocates nothing.
struct Vendor {
    char kind[20];
    char prefixes[82];  ///< parted by '|'; three bytes or more each
    Body body;
    std::uint8_t shortest;  ///< without the prefix
};

// Where two rows match the same token, the later names it.
inline constexpr Vendor kVendors[] = {
    {"api-key", "sk-|sk_|gsk_|csk-|xai-|pplx-|nvapi-|tvly-|pcsk_|jina_|esecret_|tgp_v1_|sk_car_", Body::Url, 20},
    {"api-key", "r8_|re_|fc-|fw_|pa-|key-|rnd_|napi_|wandb_v1_|lsv2_pt_|lsv2_sk_|ls__", Body::Url, 24},
    {"anthropic-key", "sk-ant-", Body::Url, 16},
    {"openai-key", "sk-proj-|sk-svcacct-|sk-admin-", Body::Url, 16},
    {"openrouter-key", "sk-or-", Body::Url, 16},
    {"github-token", "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_", Body::Url, 16},
    {"gitlab-token", "glpat-|gldt-|glrt-|glptt-|glcbt-|glft-|glimt-|glagent-|gloas-|glsoat-|GR1348941", Body::Dotted,
     16},
    {"slack-token", "xoxa-|xoxb-|xoxc-|xoxe-|xoxe.|xoxo-|xoxp-|xoxr-|xoxs-|xapp-|xwfp-", Body::Dotted, 10},
    {"slack-token", "xoxd-", Body::Base64, 20},
    {"aws-key-id", "AKIA|ASIA|ABIA|ACCA", Body::Capitals, 16},
    {"aws-token", "IQoJb3JpZ2lu|FwoGZXIvYXdz|FQoGZXIvYXdz|ABSK|bedrock-api-key-", Body::Base64, 60},
    {"google-key", "AIza|GOCSPX-", Body::Url, 24},
    {"google-token", "ya29.|1//0|AQ.Ab", Body::Dotted, 30},
    {"alibaba-key-id", "LTAI", Body::Alnum, 16},
    {"tencent-key-id", "AKID", Body::Alnum, 32},
    {"yandex-key", "AQVN|y0_A", Body::Url, 35},
    {"stripe-key", "sk_live_|sk_test_|rk_live_|rk_test_|sk_prod_", Body::Alnum, 10},
    {"webhook-secret", "whsec_", Body::Base64, 20},
    {"square-token", "sq0atp-|sq0csp-|EAAA", Body::Url, 22},
    {"shopify-token", "shpat_|shpca_|shppa_|shpss_", Body::Alnum, 24},
    {"payment-key", "FLWSECK-|FLWSECK_TEST-|rzp_live_|pdl_live_|EZAK|EZTK|shippo_live_|duffel_live_", Body::Url, 14},
    {"plaid-token", "access-production-|access-development-|access-sandbox-", Body::Url, 32},
    {"npm-token", "npm_", Body::Alnum, 30},
    {"pypi-token", "pypi-Ag", Body::Url, 30},
    {"registry-token", "rubygems_|CLOJARS_|AKCp|cmVmdGtu|jsrp_|jsrw_|oy2", Body::Alnum, 32},
    {"hugging-face-token", "hf_|api_org_", Body::Alnum, 28},
    {"docker-token", "dckr_pat_|dckr_oat_", Body::Url, 20},
    {"docker-config", "eyJhdXRocyI6|ewoJImF1dGhz", Body::Base64, 40},
    {"sendgrid-key", "SG.", Body::Dotted, 40},
    {"mail-key", "xkeysib-|xsmtpsib-|mlsn.", Body::Url, 40},
    {"digitalocean-token", "dop_v1_|doo_v1_|dor_v1_", Body::Alnum, 32},
    {"vault-token", "hvs.|hvb.|hvr.", Body::Url, 20},
    {"supabase-key", "sbp_|sb_secret_", Body::Url, 20},
    {"age-key", "AGE-SECRET-KEY-|AGE-PLUGIN-", Body::Url, 40},
    {"wallet-key", "xprv|yprv|zprv|tprv", Body::Alnum, 100},
    {"atlassian-token", "ATATT|ATCTT|ATBB|BBDC-", Body::Base64, 24},
    {"linear-key", "lin_api_|lin_oauth_", Body::Alnum, 30},
    {"notion-token", "ntn_|secret_", Body::Alnum, 40},
    {"figma-token", "figd_|figu_|figr_", Body::Url, 30},
    {"postman-key", "PMAK-|PMAT-", Body::Url, 24},
    {"grafana-token", "glsa_|glc_", Body::Base64, 30},
    {"sentry-token", "sntrys_|sntryu_|sntrya_", Body::Base64, 30},
    {"new-relic-key", "NRAK-|NRII-|NRIQ-|NRAA-|NRRA-", Body::Url, 24},
    {"dynatrace-token", "dt0c01.|dt0s01.|dt0s02.|dt0s16.", Body::Dotted, 40},
    {"sonar-token", "squ_|sqp_|sqa_", Body::Alnum, 36},
    {"databricks-token", "dapi|dose", Body::Alnum, 32},
    {"doppler-token", "dp.pt.|dp.st.|dp.sa.|dp.ct.|dp.scim.|dp.audit.", Body::Dotted, 30},
    {"1password-token", "ops_eyJ|A3-", Body::Base64, 34},
    {"planetscale-token", "pscale_tkn_|pscale_pw_|pscale_oauth_", Body::Dotted, 30},
    {"database-password", "AVNS_|npg_", Body::Url, 12},
    {"pulumi-token", "pul-", Body::Alnum, 36},
    {"tailscale-key", "tskey-", Body::Url, 20},
    {"fly-token", "fo1_|fm1a_|fm1r_|fm2_", Body::Base64, 36},
    {"netlify-token", "nfp_|nfc_|nfo_|nfu_", Body::Alnum, 30},
    {"vercel-token", "vcp_|vci_|vca_|vcr_|vck_|vercel_blob_rw_", Body::Url, 24},
    {"heroku-key", "HRKU-", Body::Url, 32},
    {"cloudflare-token", "cfut_|cfat_|cfk_", Body::Url, 36},
    {"cloudflare-token", "eyJhIjoi", Body::Base64, 100},
    {"ci-token", "CCIPAT_|CCIPRJ_|bkua_|bkct_|sgp_|pnu_|pnb_|tfp_|rdme_|wrkr_|ico-", Body::Url, 30},
    {"openshift-token", "sha256~", Body::Url, 40},
    {"hubspot-token", "pat-na1-|pat-na2-|pat-eu1-", Body::Url, 32},
    {"contentful-token", "CFPAT-", Body::Url, 36},
    {"posthog-key", "phx_|phs_", Body::Alnum, 36},
    {"mapbox-token", "sk.eyJ", Body::Dotted, 40},
    {"dropbox-token", "sl.u.|sl.A|sl.B", Body::Url, 100},
    {"facebook-token", "EAAB|EAAC|EAAD|EAAE|EAAF|EAAG|EAAH|EAAI|EAAJ|EAAK|EAAL|EAAM|IGQV", Body::Alnum, 80},
    {"paseto", "v2.local.|v4.local.|v2.public.|v4.public.", Body::Dotted, 40},
};

}  // namespace aftertrace::redact
