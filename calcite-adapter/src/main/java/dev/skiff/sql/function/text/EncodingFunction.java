package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.nested.MapFunction;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.math.BigInteger;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Hashes, and the spellings of bytes and numbers. A string stands for its UTF-8 bytes. */
public enum EncodingFunction implements ScalarFunction {
    MD5("md5(data BYTES) STRING", "The MD5 digest, in hexadecimal.", "md5('') => d41d8cd98f00b204e9800998ecf8427e"),
    SHA1("sha1, sha(data BYTES) STRING", "The SHA-1 digest.", "left(sha1('abc'), 8) => a9993e36"),
    SHA224("sha224(data BYTES) STRING", "The SHA-224 digest.", "left(sha224('abc'), 8) => 23097d22"),
    SHA256("sha256(data BYTES) STRING", "The SHA-256 digest.", "left(sha256('abc'), 8) => ba7816bf"),
    SHA384("sha384(data BYTES) STRING", "The SHA-384 digest.", "left(sha384('abc'), 8) => cb00753f"),
    SHA512("sha512(data BYTES) STRING", "The SHA-512 digest.", "left(sha512('abc'), 8) => ddaf35a1"),
    SHA2(
            "sha2(data BYTES, bits INT) STRING",
            "The SHA-2 digest of 224, 256, 384 or 512 bits.",
            "left(sha2('abc', 256), 8) => ba7816bf"),
    CRC("crc32(data BYTES) BIGINT", "The CRC-32 checksum.", "crc32('abc') => 891568578"),
    HEX(
            "hex(number BIGINT) STRING; (text STRING) STRING; (data BYTES) STRING",
            "In upper-case hexadecimal.",
            "hex('ok') => 6F6B"),
    TO_HEX(
            "to_hex(number BIGINT) STRING; (text STRING) STRING; (data BYTES) STRING",
            "In lower-case hexadecimal.",
            "to_hex(255) => ff"),
    UNHEX("unhex, from_hex(text STRING) BYTES", "The bytes that hexadecimal digits spell.", "unhex('6F6B') => ok"),
    BIN("bin, to_binary_string(number BIGINT) STRING", "In binary digits.", "bin(5) => 101"),
    CONV(
            "conv(digits STRING, from INT, to INT) STRING",
            "A number in another base, from 2 to 36.",
            "conv('ff', 16, 10) => 255"),
    TO_BASE64("to_base64, base64(data BYTES) STRING", "In Base64.", "to_base64('ok') => b2s="),
    FROM_BASE64(
            "from_base64, unbase64(text STRING) BYTES", "The bytes that Base64 spells.", "from_base64('b2s=') => ok"),
    ENCODE(
            "encode(text STRING, charset STRING?) BYTES; (data BYTES, format STRING) STRING",
            "A string's bytes in a character set, by default UTF-8; or bytes as `'hex'` or `'base64'`.",
            "hex(encode('é', 'ISO-8859-1')) => E9"),
    URL_ENCODE("url_encode(text STRING) STRING", "As an HTML form sends it.", "url_encode('a b&c') => a+b%26c"),
    URL_DECODE("url_decode(text STRING) STRING", "The reverse of `url_encode`.", "url_decode('a%20b') => a b"),
    PARSE_URL(
            "parse_url(url STRING, part STRING, key STRING?) STRING",
            "The PROTOCOL, AUTHORITY, USERINFO, HOST, PORT, PATH, FILE, QUERY (or one key of it) or REF; NULL if there is none.",
            "parse_url('https://example.org/p?a=1&b=2', 'QUERY', 'b') => 2");

    private static final int MAX_DIGITS = 1000;

    private final Declaration declaration;

    EncodingFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.ENCODING, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        if ((this == HEX || this == TO_HEX) && call.kind(0) == TypeKind.STRING) {
            call.cast(0, BinaryType.BYTES);
        }
        if (this == ENCODE
                && call.count() == 2
                && call.argument(1).constant() instanceof String format
                && isFormat(format)) {
            call.cast(0, BinaryType.BYTES).returns(StringType.STRING);
        }
        return call.eachRow(checked(
                switch (this) {
                    case MD5 -> row -> digest(row, "MD5");
                    case SHA1, SHA224, SHA256, SHA384, SHA512 -> row -> digest(row, name().replace("SHA", "SHA-"));
                    case SHA2 -> row -> digest(row, "SHA-" + (row.integer(1) == 0 ? 256 : row.integer(1)));
                    case CRC -> EncodingFunction::checksum;
                    case HEX -> row -> hex(row).toUpperCase(Locale.ROOT);
                    case TO_HEX -> EncodingFunction::hex;
                    case UNHEX -> row -> parse(row.string(0), "hex");
                    case BIN -> row -> Long.toBinaryString(row.bigint(0));
                    case CONV -> EncodingFunction::changeBase;
                    case TO_BASE64 -> row -> spell(row.bytes(0), "base64");
                    case FROM_BASE64 -> row -> parse(row.string(0), "base64");
                    case ENCODE ->
                        row -> row.value(0) instanceof String text
                                ? encode(row, text)
                                : spell(row.bytes(0), row.string(1));
                    case URL_ENCODE -> row -> URLEncoder.encode(row.string(0), StandardCharsets.UTF_8);
                    case URL_DECODE -> row -> URLDecoder.decode(row.string(0), StandardCharsets.UTF_8);
                    case PARSE_URL -> EncodingFunction::urlPart;
                }));
    }

    /** The two-argument form of DECODE. */
    public static BoundFunction decode(Binding call) {
        return call.eachRow(checked(row -> row.value(0) instanceof String text
                ? parse(text, row.string(1))
                : new String(row.bytes(0), Charset.forName(row.string(1)))));
    }

    /** The JDK's decoders all refuse bad input in the same way. */
    static Row.Function checked(Row.Function function) {
        return row -> {
            try {
                return function.apply(row);
            } catch (IllegalArgumentException e) {
                throw row.invalid("not valid or not known: " + e.getMessage());
            }
        };
    }

    private static Bytes encode(Row row, String text) {
        Charset charset = Charset.forName(row.string(1, "UTF-8"));
        if (!charset.canEncode() || !charset.newEncoder().canEncode(text)) {
            throw row.invalid(charset + " lacks one of the characters");
        }
        return new Bytes(text.getBytes(charset));
    }

    private static boolean isFormat(String name) {
        return name.equalsIgnoreCase("hex") || name.equalsIgnoreCase("base64");
    }

    private static boolean isHex(String format) {
        if (!isFormat(format)) {
            throw new IllegalArgumentException("the format must be 'hex' or 'base64'");
        }
        return format.equalsIgnoreCase("hex");
    }

    private static String spell(byte[] data, String format) {
        return isHex(format)
                ? HexFormat.of().formatHex(data)
                : Base64.getEncoder().encodeToString(data);
    }

    static Bytes parse(String text, String format) {
        return new Bytes(
                isHex(format)
                        ? HexFormat.of().parseHex(text.length() % 2 == 0 ? text : "0" + text)
                        : Base64.getDecoder().decode(text.replace("\n", "").replace("\r", "")));
    }

    private static String hex(Row row) {
        return row.value(0) instanceof Long number ? Long.toHexString(number) : spell(row.bytes(0), "hex");
    }

    private static String digest(Row row, String algorithm) {
        MessageDigest digest = row.remember(algorithm, () -> {
            try {
                return MessageDigest.getInstance(algorithm);
            } catch (NoSuchAlgorithmException e) {
                throw row.invalid("there is no digest " + algorithm);
            }
        });
        return spell(digest.digest(row.bytes(0)), "hex");
    }

    private static long checksum(Row row) {
        CRC32 checksum = new CRC32();
        checksum.update(row.bytes(0));
        return checksum.getValue();
    }

    private static String changeBase(Row row) {
        if (row.integer(2) < Character.MIN_RADIX
                || row.integer(2) > Character.MAX_RADIX
                || row.string(0).length() > MAX_DIGITS) {
            throw row.invalid("a base must be 2 to 36, and a number at most " + MAX_DIGITS + " digits long");
        }
        return new BigInteger(row.string(0).strip(), row.integer(1))
                .toString(row.integer(2))
                .toUpperCase(Locale.ROOT);
    }

    private static @Nullable String urlPart(Row row) {
        if (row.count() > 2 && !row.string(1).equalsIgnoreCase("QUERY")) {
            throw row.invalid("only the QUERY has keys");
        }
        URI url;
        try {
            url = new URI(row.string(0));
        } catch (URISyntaxException e) {
            return null;
        }
        String query = url.getRawQuery();
        return switch (row.string(1).toUpperCase(Locale.ROOT)) {
            case "PROTOCOL" -> url.getScheme();
            case "AUTHORITY" -> url.getRawAuthority();
            case "USERINFO" -> url.getRawUserInfo();
            case "HOST" -> url.getHost();
            case "PORT" -> url.getPort() < 0 ? null : String.valueOf(url.getPort());
            case "PATH" -> url.getRawPath();
            case "FILE" -> query == null ? url.getRawPath() : url.getRawPath() + "?" + query;
            case "QUERY" ->
                query == null || row.count() == 2
                        ? query
                        : MapFunction.parse(query, "&", "=").get(row.string(2));
            case "REF" -> url.getRawFragment();
            default -> throw row.invalid("a URL has no such part");
        };
    }
}
