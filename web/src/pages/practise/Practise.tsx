export function Practise() {
  return null;
}
