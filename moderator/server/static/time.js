// Meeting time as people read and type it.

const twoDigits = (number) => String(number).padStart(2, "0");

export function timestamp(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(whole % 60)}`;
}

export const TIMESTAMP_PATTERN = "\\d+(:[0-5]\\d){1,2}";

export const parseTimestamp = (text) => text.split(":").reduce((total, part) => total * 60 + Number(part), 0);

export const day = (date) =>
  new Date(date).toLocaleDateString(undefined, {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: "numeric",
  });
