export function Sounds() {
  return null;
}
