package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.Bytes;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES, with Spark's layout: the initialisation vector, if the mode has one, and then the cipher text. */
public enum CipherFunction implements ScalarFunction {
    AES_ENCRYPT(
            "aes_encrypt(data BYTES, key BYTES, mode STRING?, padding STRING?, iv BYTES?, associated BYTES?) BYTES",
            "Encrypts with a key of 16, 24 or 32 bytes. The mode is `'GCM'` (the default), or `'CBC'` or `'ECB'` with the padding `'PKCS'`. The result begins with the IV, which is random unless given.",
            "length(aes_encrypt('ok', 'sixteen byte key')) => 30"),
    AES_DECRYPT(
            "aes_decrypt(data BYTES, key BYTES, mode STRING?, padding STRING?, associated BYTES?) BYTES",
            "The reverse.",
            "aes_decrypt(aes_encrypt('ok', 'sixteen byte key'), 'sixteen byte key') => ok");

    /** Being a constant, this can be read without loading the class. */
    public static final String NAMES = " aes_encrypt aes_decrypt ";

    private static final int TAG_BITS = 128;

    private enum Mode {
        GCM("NONE", "NoPadding", 12),
        CBC("PKCS", "PKCS5Padding", 16),
        ECB("PKCS", "PKCS5Padding", 0);

        private final String padding;
        private final String paddingInJava;
        private final int ivLength;

        Mode(String padding, String paddingInJava, int ivLength) {
            this.padding = padding;
            this.paddingInJava = paddingInJava;
            this.ivLength = ivLength;
        }
    }

    private final Declaration declaration;

    CipherFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.ENCODING, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        // An equal call must not be computed just once: two rows may never share a random IV.
        boolean fixed = this == AES_DECRYPT
                || (call.count() > 2
                        && call.argument(2).constant() instanceof String mode
                        && mode.equalsIgnoreCase("ECB"));
        return call.varies(fixed ? Volatility.NEVER_CHANGES : Volatility.PER_ROW)
                .eachRow(row -> {
                    try {
                        return new Bytes(this == AES_ENCRYPT ? encrypt(row) : decrypt(row));
                    } catch (GeneralSecurityException e) {
                        throw failure(
                                this == AES_ENCRYPT
                                        ? e.toString()
                                        : "the data was not encrypted in this way and with this key");
                    }
                });
    }

    private byte[] encrypt(Row row) throws GeneralSecurityException {
        Mode mode = mode(row);
        byte[] iv = optional(row, 4);
        if (iv.length == 0) {
            iv = new byte[mode.ivLength];
            row.remember(this, SecureRandom::new).nextBytes(iv);
        } else if (iv.length != mode.ivLength) {
            throw failure("the IV of " + mode + " has " + mode.ivLength + " bytes, not " + iv.length);
        }
        byte[] text = cipher(row, mode, iv, optional(row, 5)).doFinal(row.bytes(0));
        return ByteBuffer.allocate(iv.length + text.length).put(iv).put(text).array();
    }

    private byte[] decrypt(Row row) throws GeneralSecurityException {
        Mode mode = mode(row);
        byte[] data = row.bytes(0);
        if (data.length < mode.ivLength + TAG_BITS / Byte.SIZE) {
            throw failure("the data is too short to be encrypted");
        }
        return cipher(row, mode, Arrays.copyOf(data, mode.ivLength), optional(row, 4))
                .doFinal(data, mode.ivLength, data.length - mode.ivLength);
    }

    private Cipher cipher(Row row, Mode mode, byte[] iv, byte[] associated) throws GeneralSecurityException {
        byte[] key = row.bytes(1);
        if (key.length != 16 && key.length != 24 && key.length != 32) {
            throw failure("the key must have 16, 24 or 32 bytes, not " + key.length);
        }
        if (associated.length > 0 && mode != Mode.GCM) {
            throw failure("only GCM takes associated data");
        }
        Cipher cipher = Cipher.getInstance("AES/" + mode + "/" + mode.paddingInJava);
        cipher.init(
                this == AES_ENCRYPT ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE,
                new SecretKeySpec(key, "AES"),
                switch (mode) {
                    case GCM -> new GCMParameterSpec(TAG_BITS, iv);
                    case CBC -> new IvParameterSpec(iv);
                    case ECB -> null;
                });
        if (associated.length > 0) {
            cipher.updateAAD(associated);
        }
        return cipher;
    }

    private Mode mode(Row row) {
        String padding = row.string(3, "DEFAULT");
        return Arrays.stream(Mode.values())
                .filter(mode -> mode.name().equalsIgnoreCase(row.string(2, "GCM"))
                        && (padding.equalsIgnoreCase("DEFAULT") || padding.equalsIgnoreCase(mode.padding)))
                .findFirst()
                .orElseThrow(() -> failure("the mode must be GCM with the padding NONE, or CBC or ECB with PKCS"));
    }

    private static byte[] optional(Row row, int argument) {
        return argument < row.count() ? row.bytes(argument) : new byte[0];
    }

    /** Unlike {@link Row#invalid}, this shows neither the key nor the data. */
    private SkiffException failure(String reason) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, "Cannot compute " + this + ": " + reason);
    }
}
