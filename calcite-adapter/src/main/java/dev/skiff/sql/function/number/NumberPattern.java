package dev.skiff.sql.function.number;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * PostgreSQL's pattern for numbers, such as {@code FM9,990.00}: a 9 is a digit where one is needed, a 0 is one always.
 *
 * @param compact whether the prefix FM leaves out padding, and the zeros in the places of trailing 9s
 */
public record NumberPattern(boolean compact, String prefix, String whole, String fraction, String suffix) {
    private static final Pattern FORM =
            Pattern.compile("(FM)?([^09,.]*)([09,]{0,100})(\\.[09]{0,100})?([^09,.]*)", Pattern.CASE_INSENSITIVE);

    public static NumberPattern parse(String text) {
        Matcher parts = FORM.matcher(text.replace('G', ',').replace('D', '.'));
        if (!parts.matches() || (parts.group(2) + parts.group(5)).chars().anyMatch(Character::isLetter)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "'" + text
                            + "' is not a pattern for numbers such as FM9,990.00; it may have FM, 9, 0, commas, a point and symbols around them");
        }
        return new NumberPattern(
                parts.group(1) != null,
                parts.group(2),
                parts.group(3),
                Objects.requireNonNullElse(parts.group(4), ""),
                parts.group(5));
    }

    /** A number that is too large gives a # for each digit. */
    public String format(BigDecimal number) {
        int places = Math.max(0, fraction.length() - 1);
        BigDecimal rounded = number.setScale(places, RoundingMode.HALF_UP);
        String digits =
                rounded.signum() == 0 ? "" : rounded.unscaledValue().abs().toString();
        digits = "0".repeat(Math.max(0, (places == 0 ? 1 : places) - digits.length())) + digits;
        int left = digits.length() - places;
        StringBuilder text = new StringBuilder();
        int firstZero = whole.contains("0") ? whole.indexOf('0') : whole.length();
        for (int i = whole.length() - 1; i >= 0 && (left > 0 || i >= firstZero); i--) {
            if (whole.charAt(i) == ',') {
                text.append(',');
            } else {
                text.append(left > 0 ? digits.charAt(--left) : '0');
            }
        }
        String sign = rounded.signum() < 0 ? "-" : "";
        String front = left > 0 ? sign + whole.replaceAll("[09]", "#") : sign + text.reverse();
        String back =
                left > 0 ? fraction.replaceAll("[09]", "#") : fraction(digits.substring(digits.length() - places));
        return prefix + (compact ? "" : " ".repeat(whole.length() + 1 - front.length())) + front + back + suffix;
    }

    private String fraction(String digits) {
        int end = digits.length();
        while (compact && end > 0 && fraction.charAt(end) == '9' && digits.charAt(end - 1) == '0') {
            end--;
        }
        return fraction.isEmpty() ? "" : "." + digits.substring(0, end);
    }
}
