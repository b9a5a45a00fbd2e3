export function Speak() {
  return null;
}
