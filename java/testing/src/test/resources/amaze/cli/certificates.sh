#!/bin/sh
# Makes the certificates, keys and home folders of ConnectionIT in the current folder.
set -eu
umask 077
ca='basicConstraints=critical,CA:TRUE'

# request NAME SUBJECT [OPTION ...]
request() {
  name=$1 subject=$2
  shift 2
  [ $# -gt 0 ] || set -- -newkey ec -pkeyopt ec_paramgen_curve:P-256
  openssl req -new "$@" -nodes -subj "/CN=$subject" -keyout "$name.key" -out "$name.csr"
}

# issue FILE REQUEST ISSUER DAYS [EXTENSION ...]
issue() {
  file=$1 name=$2 issuer=$3 days=$4
  shift 4
  printf '%s\n' "$@" >extensions
  if [ "$issuer" = "$name" ]; then
    set -- -signkey "$name.key"
  else
    set -- -CA "$issuer.crt" -CAkey "$issuer.key" -CAcreateserial
  fi
  openssl x509 -req -in "$name.csr" -days "$days" -extfile extensions "$@" -out "$file.crt"
}

# list ISSUER [REVOKED]
list() {
  : >index
  printf '[ca]\ndefault_ca=own\n[own]\ndatabase=index\ndefault_md=sha256\n' >ca.conf
  set -- "$1" "${2-}" -config ca.conf -cert "$1.crt" -keyfile "$1.key"
  revoked=$2
  shift 2
  [ -z "$revoked" ] || openssl ca "$@" -revoke "$revoked.crt"
  openssl ca "$@" -gencrl -crldays 2
}

for name in root middle stranger; do request $name $name; done
issue root-expired root root 0 $ca
issue root root root 2 $ca
issue root-elsewhere root root 2 $ca 'nameConstraints=permitted;DNS:elsewhere.test'
issue root-shallow root root 2 $ca,pathlen:0
issue root-unfit root root 2 $ca keyUsage=digitalSignature
issue stranger stranger stranger 2 $ca
issue middle middle root 2 $ca

request server common.test
names='subjectAltName=DNS:localhost,DNS:db.test,DNS:*.pool.test,IP:127.0.0.1'
issue server-expired server root 0 "$names"
issue server-of-clients server root 2 "$names" extendedKeyUsage=clientAuth
issue server-plain server root 2
issue server-self-signed server server 2 "$names"
issue server server middle 2 "$names" extendedKeyUsage=serverAuth
cat server.crt middle.crt >server-chain.crt
{ echo '# A bundle'; cat stranger.crt; openssl x509 -text -in root.crt; cat middle.crt; } |
  sed 's/$/\r/' >bundle.crt
openssl x509 -in root.crt -outform der -out root.der

list root >root.crl
list middle >middle.crl
cat root.crl middle.crl >clean.crl
{ cat root.crl; list middle server; } >server-revoked.crl
{ list root middle; cat middle.crl; } >middle-revoked.crl
mkdir lists authorities empty
cp root.crl middle.crl lists
cp root.crt authorities
openssl rehash lists authorities

request rsa holder -newkey rsa:2048
request ec holder
request edwards holder -newkey ed25519
for name in rsa ec edwards; do issue $name $name root 2 extendedKeyUsage=clientAuth; done
lock='-passout pass:secret-of-key'
# shellcheck disable=SC2086  # lock is two words
{
  openssl pkey -in rsa.key -traditional -out pkcs1.key
  openssl pkey -in rsa.key -traditional -aes256 $lock -out pkcs1-aes.key
  openssl pkey -in ec.key -traditional -des3 $lock -out sec1-des.key
  openssl pkcs8 -topk8 -in rsa.key -v2 aes-256-cbc $lock -out pkcs8-aes.key
  openssl pkcs8 -topk8 -in ec.key -v2 des3 -v2prf hmacWithSHA1 $lock -out pkcs8-des.key
  openssl pkcs8 -topk8 -in ec.key -scrypt $lock -out scrypt.key
  openssl pkcs8 -topk8 -in rsa.key -v1 PBE-SHA1-3DES $lock -outform der -out locked.pk8
  openssl pkcs12 -export -in rsa.crt -inkey rsa.key -name user $lock -out store.p12
}
{ openssl ecparam -name prime256v1; openssl pkey -in ec.key -traditional; } >sec1.key
openssl pkcs8 -topk8 -nocrypt -in rsa.key -outform der -out pkcs8.der
openssl rsa -in rsa.key -traditional -outform der -out pkcs1.der
cat ec.key ec.crt >both.pem
install -m 644 ec.key open.key

mkdir -p furnished/.postgresql mistrustful/.postgresql revoking/.postgresql java/.postgresql
cp root.crt furnished/.postgresql
cp ec.crt furnished/.postgresql/postgresql.crt
cp ec.key furnished/.postgresql/postgresql.key
cp stranger.crt mistrustful/.postgresql/root.crt
cp root.crt revoking/.postgresql
cp server-revoked.crl revoking/.postgresql/root.crl
cp rsa.crt java/.postgresql/postgresql.crt
cp pkcs8.der java/.postgresql/postgresql.pk8
printf '# Ours\r\ndb.test:*:*:reader:secret-of-role\r\n' >furnished/.pgpass
printf '[shop]\r\nhost=db.test\r\nhostaddr=127.0.0.1\r\nsslmode=verify-full\r\n' >furnished/.pg_service.conf
install -m 644 furnished/.pgpass open.pgpass
